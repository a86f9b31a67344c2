family: voronoi
description: Sites spread evenly through a unit box.
solid: {box: [0, 0, 0, 1, 1, 1]}
sites: {pattern: uniform, count: 1000}
