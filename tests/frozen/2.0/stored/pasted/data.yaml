train: train.txt
val: val.txt
names:
  0: "leaf"
  1: "star"
