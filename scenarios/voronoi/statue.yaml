family: voronoi
description: A vase with handles, so that one cell may hold several fragments.
solid: {shape: statue, triangles: 10000}
material: stone
sites: {count: 100}
