# A friendship survey of a made-up class: who belongs with whom, and how sure can we be?
# Each pupil named up to three friends. Pia did not answer, nobody chose Quinn, and Rui is in
# both positions; all three stay in. "maya" is matched to Maya. A slip such as "Mya" would be
# refused, with the nearest name.
graphs:
  # `truth` compares the friendship groups with the tables the pupils sit at.
  - {file: made-up-class.csv, truth: table}
