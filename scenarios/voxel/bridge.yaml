family: voxel
description: The piers are blasted, then the deck is cut span by span.
generator: bridge
size: 256
steps: 13
