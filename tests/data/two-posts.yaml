# A small scenario that uses every key. tests/data/format-1.h5 holds its results.
family: voxel
name: two posts
description: Two of the tower's legs are hit by hand, and random hits follow.
seed: 7
steps: 6
generator: tower-legs
size: 24
connectivity: 26
ground: 1
voxel_size: 0.25
blast: {radius: 6, cuts: 0.5}
hits:
  - {at: [5, 5, 4], radius: 2}
  - {shape: cut, at: [12, 12, 5], radius: 6, normal: [0, 1, 8], thickness: 2, strength: 5}
materials:
  - {colours: [3, 4], density: 2000, strength: 2}
expect:
  components: 1
  size_x: {value: 24, within: 1e-9}
