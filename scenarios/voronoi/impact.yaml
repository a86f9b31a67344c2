family: voronoi
description: A Gaussian cluster of sites in the middle of a unit box.
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {pattern: impact, count: 1000, spread: 0.05}
