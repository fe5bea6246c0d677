title: Toán 6
locale: en
retired: false
skills:
- id: counting
  name: Counting
  prerequisites: []
  indicators: []
  retired: false
- id: division
  name: Division
  prerequisites:
  - counting
  indicators: []
  retired: false
- id: fractions
  name: Fractions
  prerequisites:
  - division
  indicators: []
  retired: false
quizzes:
- id: no_terms
  title: no_terms
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: no_terms_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- closes_at: '2200-01-01T08:00:00Z'
  id: closes_future
  title: closes_future
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: closes_future_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- closes_at: '2024-10-15T16:00:00Z'
  id: closes_past
  title: closes_past
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: closes_past_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- opens_at: '2200-01-01T08:00:00Z'
  id: opens_future
  title: opens_future
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: opens_future_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- opens_at: '2020-01-01T08:00:00Z'
  id: opens_past
  title: opens_past
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: opens_past_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: one_attempt
  title: one_attempt
  max_attempts: 1
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: one_attempt_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- closes_at: '2200-01-01T08:00:00Z'
  id: one_attempt_closes_future
  title: one_attempt_closes_future
  max_attempts: 1
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: one_attempt_closes_future_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- closes_at: '2024-10-15T16:00:00Z'
  id: one_attempt_closes_past
  title: one_attempt_closes_past
  max_attempts: 1
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: one_attempt_closes_past_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: two_attempts
  title: two_attempts
  max_attempts: 2
  show_answers: auto
  counts: mean
  recommendable: false
  retired: false
  questions:
  - id: two_attempts_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: keys_never
  title: keys_never
  show_answers: never
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: keys_never_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: keys_always
  title: keys_always
  show_answers: always
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: keys_always_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- closes_at: '2200-01-01T08:00:00Z'
  id: keys_always_closes_future
  title: keys_always_closes_future
  show_answers: always
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: keys_always_closes_future_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: class_a_no_times
  title: class_a_no_times
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: class_a_no_times_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: class_a_closes_past
  title: class_a_closes_past
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: class_a_closes_past_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: class_a_opens_future
  title: class_a_opens_future
  max_attempts: 1
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: class_a_opens_future_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- closes_at: '2024-10-15T16:00:00Z'
  id: extended_before_keys
  title: extended_before_keys
  max_attempts: 1
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: extended_before_keys_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- closes_at: '2024-10-15T16:00:00Z'
  id: extended_after_keys
  title: extended_after_keys
  max_attempts: 1
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: extended_after_keys_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: retired
  title: retired
  show_answers: auto
  counts: highest
  recommendable: false
  retired: true
  questions:
  - id: retired_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: regraded
  title: regraded
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: regraded_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: false
    - id: b
      text: B
      correct: true
    - id: c
      text: C
      correct: false
- id: regrade_cancelled
  title: regrade_cancelled
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: regrade_cancelled_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: false
    - id: b
      text: B
      correct: true
    - id: c
      text: C
      correct: false
- id: regrade_in_flight
  title: regrade_in_flight
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: regrade_in_flight_q
    type: single_choice
    text: '?'
    points: 1
    skill_id: counting
    options:
    - id: a
      text: A
      correct: false
    - id: b
      text: B
      correct: true
    - id: c
      text: C
      correct: false
- id: three_questions
  title: three_questions
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: divide_0
    type: single_choice
    text: '?'
    points: 1
    skill_id: division
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
  - id: divide_1
    type: single_choice
    text: '?'
    points: 1
    skill_id: division
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
  - id: divide_2
    type: single_choice
    text: '?'
    points: 1
    skill_id: division
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: every_type
  title: every_type
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: sum
    type: single_choice
    text: What is $\frac{1}{2} + \frac{1}{4}$?
    points: 1
    skill_id: fractions
    options:
    - id: o0
      text: three quarters
      correct: true
    - id: o1
      text: $\frac{2}{6}$
      correct: false
    - id: o2
      text: $\frac{1}{8}$
      correct: false
  - id: half
    type: true_false
    text: A half is more than a third.
    points: 1
    skill_id: fractions
    options:
    - id: o0
      text: 'Yes'
      correct: true
    - id: o1
      text: 'No'
      correct: false
  - id: equal
    type: multiple_choice
    text: Which equal a half?
    points: 1
    skill_id: fractions
    options:
    - id: o0
      text: 2/4
      correct: true
    - id: o1
      text: '0.5'
      correct: true
    - id: o2
      text: 1/3
      correct: false
    scheme: proportional
  - id: divide
    type: numeric
    text: $$11 \div 4$$
    points: 1
    skill_id: fractions
    answers:
    - value: '2.75'
  - id: top
    type: short_text
    text: The top number is the…
    points: 1
    skill_id: fractions
    answers:
    - text: numerator
    case_sensitive: false
    accent_sensitive: true
  - id: names
    type: matching
    text: Match each name with its fraction.
    points: 1
    skill_id: fractions
    pairs:
    - prompt: a fifth
      match: 1/5
    - prompt: a tenth
      match: 1/10
    distractors:
    - 5/1
    scheme: proportional
  - id: sizes
    type: ordering
    text: Put these in order, smallest first.
    points: 1
    skill_id: fractions
    items:
    - one eighth
    - one sixth
    - two thirds
    scheme: proportional
  - id: claims
    type: statements
    text: Let $x = \sqrt{2}$.
    points: 1
    skill_id: fractions
    statements:
    - id: a
      text: It is positive.
      correct: true
    - id: b
      text: It is a fraction.
      correct: false
    scheme: proportional
  - id: why
    type: essay
    text: Why do we need a common denominator?
    points: 4
    skill_id: fractions
  - id: pictured
    type: single_choice
    text: Phân số nào? ![A strip](image:strip.svg)
    points: 1
    skill_id: fractions
    options:
    - id: a
      text: A
      correct: true
    - id: b
      text: B
      correct: false
    - id: c
      text: C
      correct: false
- id: imported
  title: bank
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: q_20e15a5a768947a266f3
    type: single_choice
    title: sum
    text: What is 2 + 2?
    points: 1
    options:
    - id: o_54e12eec
      text: '4'
      correct: true
    - id: o_cb0e741c
      text: '3'
      correct: false
    - id: o_cc11b070
      text: '5'
      correct: false
  - id: q_14198c3dd1b7ac14dff6
    type: numeric
    title: half
    text: What is half of 5?
    points: 1
    answers:
    - value: '2.5'
- id: qz_625d5525cdd6e6edb7eaafc
  title: Adding fractions
  show_answers: auto
  counts: highest
  recommendable: false
  retired: false
  questions:
  - id: qz_625d5525cdd6e6edb7eaafc_q1
    type: single_choice
    text: What is 1/5 + 2/5?
    points: 1
    feedback: Add the tops.
    skill_id: fractions
    options:
    - id: a
      text: 3/10
      correct: false
      feedback: The parts keep their size.
    - id: b
      text: 2/25
      correct: false
      feedback: That is the product.
    - id: c
      text: 3/5
      correct: true
    - id: d
      text: 1/5
      correct: false
      feedback: That is the difference.
  - id: qz_625d5525cdd6e6edb7eaafc_q2
    type: single_choice
    text: What is 1/7 + 2/7?
    points: 1
    feedback: Add the tops.
    skill_id: fractions
    options:
    - id: a
      text: 3/14
      correct: false
      feedback: The parts keep their size.
    - id: b
      text: 1/7
      correct: false
      feedback: That is the difference.
    - id: c
      text: 2/49
      correct: false
      feedback: That is the product.
    - id: d
      text: 3/7
      correct: true
  - id: qz_625d5525cdd6e6edb7eaafc_q3
    type: single_choice
    text: What is 1/8 + 2/8?
    points: 1
    feedback: Add the tops.
    skill_id: fractions
    options:
    - id: a
      text: 1/8
      correct: false
      feedback: That is the difference.
    - id: b
      text: 2/64
      correct: false
      feedback: That is the product.
    - id: c
      text: 3/8
      correct: true
    - id: d
      text: 3/16
      correct: false
      feedback: The parts keep their size.
knowledge_packages:
- id: published
  skill_id: fractions
  title: Fractions
  definition: A fraction counts equal parts of a whole.
  core_principles:
  - Only parts of one size can be added.
  - A fraction is a division.
  mental_model: The denominator is a unit.
  examples:
  - $1/3 + 1/3 = 2/3$
  counter_examples:
  - $1/3 + 1/3 = 2/6$
  common_misconceptions:
  - Add the tops and add the bottoms.
  - More parts are larger parts.
  retired: false
- id: in_review
  skill_id: division
  title: Fractions
  definition: A fraction counts equal parts of a whole.
  core_principles:
  - Only parts of one size can be added.
  - A fraction is a division.
  mental_model: The denominator is a unit.
  examples:
  - $1/3 + 1/3 = 2/3$
  counter_examples:
  - $1/3 + 1/3 = 2/6$
  common_misconceptions:
  - Add the tops and add the bottoms.
  - More parts are larger parts.
  retired: false
activities:
- id: reading
  type: reading
  title: Counting strips
  skill_id: counting
  body: '![A strip](image:strip.svg)'
  status: active
- id: practice
  type: quiz
  title: Practise division
  skill_id: division
  quiz_id: three_questions
  status: active
- id: act_625d5525cdd6ae884a6920b
  type: reading
  title: Equal parts
  skill_id: fractions
  body: Fold a strip into four. Each part is $1/4$.
  knowledge_package_id: published
  status: active
- id: act_625d5525cdd6e6edb7eaafc
  type: quiz
  title: Adding fractions
  skill_id: fractions
  quiz_id: qz_625d5525cdd6e6edb7eaafc
  knowledge_package_id: published
  status: active
images:
- name: strip.svg
  media_type: image/svg+xml
  data: PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciLz4=
