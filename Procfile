web: exec quizloop web --host "${QUIZLOOP_HOST:-127.0.0.1}"
worker: exec quizloop worker
beat: exec quizloop beat
flower: exec quizloop flower
