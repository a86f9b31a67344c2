family: voxel
description: Hollow buildings with floors, blasted and cut where there is material.
generator: city
size: 256
steps: 100
