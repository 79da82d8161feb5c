version: 2
lanes: []
