# The sample school's timed exam. Each student gets other numbers, and one of the two drawn questions.
title: From arithmetic to algebra

questions:
  - id: q_exam_tickets
    type: numeric
    skill_id: sk_div
    tags: [exam]
    variables: [{name: count, min: 4, max: 9}, {name: price, min: 12, max: 19}]
    text: <<count>> tickets cost <<count*price>> coins. What does one ticket cost?
    answers: [{value: <<price>>}]
  - id: q_exam_teams
    type: numeric
    skill_id: sk_div
    tags: [exam]
    variables: [{name: size, min: 4, max: 9}, {name: teams, min: 12, max: 19}]
    text: <<size*teams>> players form teams of <<size>>. How many teams are there?
    answers: [{value: <<teams>>}]

quizzes:
  - id: qz_exam
    title: Maths exam
    mode: exam
    time_limit_seconds: 600
    questions:
      - id: q_exam_fractions
        type: expression
        skill_id: sk_frac
        variables: [{name: a, values: [3, 5, 7]}, {name: b, values: [4, 8]}]
        text: Write $\frac{2}{<<a>>} + \frac{1}{<<b>>}$ as one fraction in lowest terms.
        answers:
          - {value: <<2/a + 1/b as fraction>>, form: lowest_terms}
          - {value: <<3/(a + b) as fraction>>, form: any, credit: 0, feedback: The parts differ in size. Find a common denominator first.}
      - id: q_exam_expand
        type: expression
        skill_id: sk_expr
        variables: [{name: a, min: 2, max: 5}, {name: b, min: 2, max: 7}]
        text: Expand $<<a>>x(x - <<b>>)$.
        answers: [{value: <<a>>x^2 - <<a*b>>x}]
      - {draw: 1, skill_id: sk_div, tags: [exam]}
      - id: q_exam_order
        type: single_choice
        skill_id: sk_order
        variables: [{name: a, min: 2, max: 9}, {name: b, min: 3, max: 6}]
        text: What is $<<a>> + <<b>> \times 2^3$?
        options:
          - {id: a, text: $<<8*(a + b)>>$, feedback: Multiply before you add.}
          - {id: b, text: $<<a + 8*b>>$, correct: true}
          - {id: c, text: $<<a + 6*b>>$, feedback: '$2^3$ is $2 \times 2 \times 2$.'}
      - id: q_exam_negative
        type: numeric
        skill_id: sk_neg
        variables: [{name: evening, min: 1, max: 6}, {name: fall, min: 8, max: 14}]
        text: It is <<evening>> °C in the evening. At night it gets <<fall>> degrees colder. What is the temperature then, in °C?
        answers: [{value: <<evening - fall>>}]
      - id: q_exam_solve
        type: expression
        skill_id: sk_eq
        variables: [{name: a, min: 2, max: 6}, {name: b, min: 1, max: 9}, {name: root, min: 2, max: 9}]
        text: Solve $<<a>>x + <<b>> = <<a*root + b>>$.
        answers: [{value: x = <<root>>}]
