"""Each chart, defined once for the page, the paper and notebooks."""
