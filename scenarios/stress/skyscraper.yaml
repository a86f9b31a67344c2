description: Slabs on columns, which are shot away one after another.
family: stress
structure: {shape: skyscraper}
material: reinforced-concrete
bays: 3
floors: 12
