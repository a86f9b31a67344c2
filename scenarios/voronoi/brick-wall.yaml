family: voronoi
description: A wall that parts at its mortar. Every decision is a tie.
solid: {box: [0, 0, 0, 2.7, 0.11, 1.5]}
material: brick
sites: {count: 250}
