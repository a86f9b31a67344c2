family: voronoi
description: A beam that splinters along its grain.
solid: {box: [0, 0, 0, 2.4, 0.2, 0.3]}
material: wood
sites: {count: 200}
