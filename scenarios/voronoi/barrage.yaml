family: voronoi
description: Hit after hit on a wall, each breaking the largest piece that is left.
solid: {box: [0, 0, 0, 4, 0.3, 2.6]}
material: concrete
sites: {count: 24}
steps: 100
refracture: true
