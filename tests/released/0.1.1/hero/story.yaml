# One sprite, `hero`, is a title card, then a chart panel, then a summary. Children of the same name turn into one another.
title: Quarterly results
vars:
  glide: {tween: 900ms, easing: [0.4, 0, 0.2, 1]}
story:
  - create@hero:
      ./sprites/title-card: Q1 Results
      subtitle: January to March
      enter: {opacity: 0, scale: 0.9}
      with: $smooth
  - pause
  - morph@hero:
      ./sprites/chart-panel: Q1 Revenue by region
      with: $glide
  - pause
  - morph@hero:
      ./sprites/summary: Revenue grew everywhere
      growth: 24
      with: $glide
