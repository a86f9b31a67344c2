family: voxel
description: Random voxels near the percolation threshold, a worst case for labelling.
generator: noise
size: 256
density: 0.31
steps: 20
