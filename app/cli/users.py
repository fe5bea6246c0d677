import click

from app.base.identity import schemas, tokens
from app.base.identity.actor import Role
from app.cli.common import org_option, print_json, reading, writing
from app.core.fields import load
from app.core.paging import page_of
from app.features.users import service


@click.group("users")
def command() -> None:
    """Add users, and issue or revoke their tokens."""


@command.command()
@click.argument("user_id")
@click.argument("name")
@click.option("--role", type=click.Choice([role.value for role in Role]), required=True)
@click.option("--email")
@click.option("--external-id", help="The user's id in another system.")
@org_option
def add(
    user_id: str, name: str, role: str, email: str | None, external_id: str | None, org: str | None
) -> None:
    """Create or update a user."""
    optional = {"email": email, "external_id": external_id}
    given = {"id": user_id, "name": name, "role": role}
    given |= {field: value for field, value in optional.items() if value}
    with writing(org) as (db, _):
        service.save_users(db, [load(schemas.UserSchema(), given)])


@command.command()
@click.argument("user_id")
@click.password_option()
@org_option
def password(user_id: str, password: str, org: str | None) -> None:
    """Set a user's password for the console."""
    with writing(org) as (db, _):
        service.change_user(db, user_id, load(schemas.UserChangeSchema(), {"password": password}))


@command.command("list")
@click.option("--role", type=click.Choice([role.value for role in Role]))
@click.option("--cursor")
@org_option
def list_(role: str | None, cursor: str | None, org: str | None) -> None:
    """List users, 1,000 at a time."""
    with reading(org) as (db, _):
        page = service.list_users(db, {"role": role, "cursor": cursor, "limit": 1000})
    print_json(page_of(schemas.UserSchema)().dump(page))


@command.command()
@click.argument("user_ids", nargs=-1, required=True)
@click.option("--expires-in", type=click.IntRange(1, schemas.TEN_YEARS), metavar="SECONDS")
@click.option("--read-only", is_flag=True, help="The token can change nothing.")
@org_option
def token(
    user_ids: tuple[str, ...], expires_in: int | None, read_only: bool, org: str | None
) -> None:
    """Issue an API token for each user."""
    with writing(org) as (db, _):
        issued = tokens.issue(db, user_ids, expires_in, read_only=read_only)
    print_json({"tokens": issued})


@command.command()
@click.argument("user_id")
@org_option
def revoke(user_id: str, org: str | None) -> None:
    """Revoke all of a user's tokens, sessions and login links."""
    with writing(org) as (db, _):
        tokens.revoke_all(db, [service.get_user(db, user_id).id])


@command.command()
@click.argument("user_id")
@org_option
def retire(user_id: str, org: str | None) -> None:
    """Retire a user. Their work stays."""
    with writing(org) as (db, _):
        service.change_user(db, user_id, {"retired": True})
