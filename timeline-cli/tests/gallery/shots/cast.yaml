actors:
  hero: { modle: hero.glb }
