# Example Prometheus rules. docs/runbook.md says what to do about each.
# Every web process reports the whole installation, hence max() and never sum().
groups:
  - name: quizloop
    rules:
      - alert: QuizloopUnreachable
        expr: absent(quizloop_database_up)
        for: 1m
        labels: {severity: page}
        annotations: {summary: No web process answers.}
      - alert: QuizloopDatabaseDown
        expr: min(quizloop_database_up) == 0
        for: 30s
        labels: {severity: page}
        annotations: {summary: Students cannot hand in.}
      - alert: QuizloopBrokerDown
        expr: min(quizloop_broker_up) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: Work is accepted but not graded.}
      - alert: QuizloopGradingIsLate
        expr: max(quizloop_oldest_waiting_seconds{type="evidence_processing"}) > 60
        for: 1m
        labels: {severity: page}
        annotations: {summary: "A submission has waited {{ $value | humanizeDuration }}."}
      - alert: QuizloopJobIsStuck
        expr: max by (type) (quizloop_oldest_waiting_seconds{type!="evidence_processing"}) > 3600
        labels: {severity: ticket}
        annotations: {summary: "A {{ $labels.type }} workflow has made no progress for an hour."}
      - alert: QuizloopWorkflowsFailed
        expr: max by (type) (quizloop_workflows{status="failed"}) > 0
        labels: {severity: ticket}
        annotations: {summary: "{{ $value }} {{ $labels.type }} workflow(s) have failed."}
      - alert: QuizloopStepsKeepRetrying
        expr: max(increase(quizloop_step_retries_total[10m])) > 20
        labels: {severity: ticket}
        annotations: {summary: Steps keep raising errors.}
      - alert: QuizloopWorkersKeepDying
        expr: max(changes(quizloop_recoveries_total[30m])) > 3
        labels: {severity: ticket}
        annotations: {summary: Workers or messages are lost again and again.}
      - alert: QuizloopWebhookReceiverDown
        expr: max(quizloop_webhook_receivers_down) > 0
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: A webhook receiver cannot be reached.}
      - alert: QuizloopReviewsAreWaiting
        expr: max(quizloop_reviews_waiting) > 0
        for: 3d
        labels: {severity: ticket}
        annotations: {summary: Drafts have been waiting for a reviewer for three days.}
