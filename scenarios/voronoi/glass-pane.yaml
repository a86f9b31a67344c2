family: voronoi
description: A window, cracked in spokes and rings about a hit off its centre.
solid: {box: [0, 0, 0, 1.6, 0.008, 1.1]}
material: glass
sites: {count: 400}
impact: [0.65, 0, 0.62]
