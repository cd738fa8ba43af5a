# pictures: 3
train: pictures.txt
val: pictures.txt # for a fair score, name that of a set with another seed
names:
  0: "triangle"
