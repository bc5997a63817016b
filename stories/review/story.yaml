# A quarterly review, with made-up figures. Give it with `segue present stories/review/story.yaml`.
title: Third quarter review
theme: light
styles:
  wide: {style: body, w: 740}
  aside: {anchor: left, x: 868, y: 400, w: 324, fontSize: 28}
story:
  - slide@cover:
      style: cover
      notes: Ten minutes, then questions. All figures are in thousands of dollars unless they say otherwise.
      children:
        title: Third quarter review
        body: July to September

  - slide@headlines:
      style: page
      notes: Revenue and customers are both records. Churn is the one number that went the wrong way; we come back to it.
      children:
        title: Our best quarter so far
        figures:
          layer: {layout: row, gap: 24, y: 380}
          children:
            revenue: {../sprites/figure: Revenue, amount: 3.38e6, form: "$.3s", change: ▲ 26% on last quarter}
            customers: {../sprites/figure: Customers, amount: 4820, change: ▲ 910 new}
            churn: {../sprites/figure: Monthly churn, amount: 0.021, form: ".1%", change: ▲ from 1.7%, tint: $bad}

  - slide@months:
      style: page
      notes: Growth has sped up in each of the last four months.
      children:
        title: Revenue grew every month
        chart: {chart: months.csv, kind: bar, stacked: true, format: "$,d", style: body}

  - slide@sources:
      style: page
      notes: The same bars, side by side. Services are flat, which is the plan.
      children:
        title: Subscriptions drove the growth
        chart: {chart: months.csv, kind: bar, format: "$,d", style: wide, fontSize: 18}
        comment:
          markdown: |
            Subscriptions are up **58%** since April.

            Services held steady, as planned.
          style: aside

  - slide@regions:
      style: page
      notes: This is last quarter. Click, and watch Asia Pacific.
      children:
        title: Every region grew
        chart:
          chart: regions.csv
          kind: bar
          horizontal: true
          series: Second quarter
          range: [0, 1400]
          format: "$,d"
          legend: true
          style: body
          steps: [{series: [Second quarter, Third quarter]}]

  - slide@share:
      style: page
      notes: A year ago it was one dollar in ten.
      children:
        title: Asia Pacific is now a fifth of revenue
        share: {chart: regions.csv, kind: pie, series: Third quarter, format: "$,d", style: wide}
        comment:
          markdown: |
            Asia Pacific grew **58%** in one quarter.

            Most of that came through two resellers.
          style: aside

  - slide@plans:
      style: page
      notes: One row for each click. Starter is where the churn is.
      children:
        title: Churn is highest on the smallest plan
        plans:
          table:
            - [Plan, Customers, New, Monthly churn]
            - [Enterprise, 140, 22, 0.3%]
            - [Team, 1480, 318, 1.1%]
            - [Starter, 3200, 570, 2.6%]
          fontSize: 34
          w: 1000
          y: 380
          steps: item

  - slide@retention:
      style: page
      notes: Those who invite a colleague in their first week stay. This is the finding of the quarter.
      children:
        title: Customers who invite a colleague stay
        retention:
          chart:
            - [Months, Invited someone, Worked alone]
            - [0, 1, 1]
            - [1, 0.97, 0.88]
            - [2, 0.96, 0.79]
            - [3, 0.95, 0.73]
            - [4, 0.94, 0.69]
            - [5, 0.94, 0.66]
            - [6, 0.93, 0.64]
          kind: line
          range: [0.5, 1]
          format: ".0%"
          style: body

  - slide@lessons:
      style: page
      notes: Three lessons, one for each click.
      children:
        title: What we learned
        body:
          markdown: |
            - **Resellers work.** Two partners brought a third of the growth.
            - **The first week decides.** An invitation predicts who stays.
            - **Starter needs help.** It makes 60% of support requests.
          y: 220
          h: 400
          lineHeight: 2
          steps: item

  - slide@plan:
      style: page
      notes: One bet a month, each with a single owner.
      children:
        title: The plan for next quarter
        months:
          layer: {layout: row, gap: 72, y: 380}
          children:
            october: {../sprites/service: October, role: Invite a colleague at sign-up, w: 320, h: 170}
            november: {../sprites/service: November, role: Sign two more resellers, tint: $second, w: 320, h: 170}
            december: {../sprites/service: December, role: Guides for Starter, tint: $good, w: 320, h: 170}
        first: {line: [months.october, months.november], endArrow: true}
        then: {line: [months.november, months.december], endArrow: true}

  - slide@targets:
      style: page
      notes: The same three numbers as at the start, as we mean to report them in January.
      children:
        title: Our targets for next quarter
        figures:
          layer: {layout: row, gap: 24, y: 380}
          children:
            revenue: {../sprites/figure: Revenue, amount: 4.1e6, form: "$.3s", change: ▲ 21% on this quarter}
            customers: {../sprites/figure: Customers, amount: 5800, change: ▲ 980 new}
            churn: {../sprites/figure: Monthly churn, amount: 0.015, form: ".1%", change: ▼ from 2.1%}

  - slide@end:
      style: cover
      notes: Press G for the overview, to go back to any slide.
      children:
        title: Thank you
        body: What would you like to know?
