description: Any image drawn in stars, in its own colours
extends: pattern
params:
  image: >-
    data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAACgAAAAoCAMAAAC7IEhfAAAADFBMVEUAAABAcP//Khj/0CAry90SAAAAAXRSTlMAQO
    bYZgAAAJBJREFUOMvNk1EOgDAIQwfc/85qNFs70LFEzfrZvMDWlFJWkhzKcglSJEn+D+quAKw2cpcHHLjMwUxvkxOuAVcHoE6D6dXdq80ssvt47F
    QcDyYLYBB4kxmR93oNbH0hztUImgCgLxx3kOYxGbfVuzIAZRpMr+ZXd10Pv105dz4+cC7h4G71oTQrgCXLYY7fagNmAwNPsd6fPgAAAABJRU5Erk
    Jggg==
  color: white
  stars: 700
  star_size: 0.7
  askew: 0.2
  figure: position - emitter
locals:
  star_color: source * mix(color, change_to, spent > 0.5)
emitters:
  star:
    shape: {image: {file: $image, width: 2}}
    speed: 0
