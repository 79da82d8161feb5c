include: [cast.yaml]
