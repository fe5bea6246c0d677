from tests.content.conftest import model, model_room, model_site, provider, room  # noqa: F401
