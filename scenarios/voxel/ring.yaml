family: voxel
description: Long loops cut opposite their support, the worst case for local search.
generator: ring
size: 256
steps: 12
