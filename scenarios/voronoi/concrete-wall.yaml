family: voronoi
description: A wall with a crater of fine rubble, and slabs farther out.
solid: {box: [0, 0, 0, 4, 0.3, 2.6]}
material: concrete
sites: {count: 600}
impact: [1.6, 0, 1.4]
