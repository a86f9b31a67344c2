family: voxel
description: Sixteen legs are cut one by one; the tower falls with the last.
generator: tower-legs
size: 256
steps: 16
