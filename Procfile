web: quizloop web --migrate
worker: quizloop worker
beat: quizloop beat
flower: quizloop flower
