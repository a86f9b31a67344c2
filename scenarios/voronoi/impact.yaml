family: voronoi
description: A Gaussian cluster of sites in the middle of a unit box.
sites: {pattern: impact, count: 1000, spread: 0.05}
