family: voronoi
description: Sites spread evenly through a unit box.
sites: {pattern: uniform, count: 1000}
