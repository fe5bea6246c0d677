from typing import Any

from app.base.identity.actor import REVIEWERS, STAFF
from app.base.web.api import MEGABYTE, Api, Call
from app.base.workflows.schemas import StartedSchema
from app.core.paging import Page, WholeListQuery, page_of, paginate_list
from app.courses.materials import packages
from app.features.content import additions, decisions, production, reviews, schemas
from app.features.content.schemas import OnePackageSchema, RunSchema, VersionSchema

api = Api("content")

PACKAGE = "/knowledge-packages/<package_id>"


@api.operation(
    "GET /knowledge-packages",
    REVIEWERS,
    query=schemas.PackageQuery,
    reply=page_of(OnePackageSchema),
)
def list_packages(call: Call) -> Page[dict[str, Any]]:
    """List knowledge packages, each as its current version has it."""
    return packages.list_packages(call.db, call.actor, call.query)


@api.operation(f"GET {PACKAGE}", REVIEWERS, reply=OnePackageSchema)
def get_package(call: Call, package_id: str) -> dict[str, Any]:
    """Read a knowledge package."""
    return packages.get_package(call.db, call.actor, package_id)


@api.operation(
    f"PUT {PACKAGE}", STAFF, body=OnePackageSchema, reply=OnePackageSchema, max_bytes=8 * MEGABYTE
)
def save_package(call: Call, package_id: str) -> dict[str, Any]:
    """Create or change a knowledge package. A skill, a title and a definition are enough.

    Saving does not change the hints that students read beside lessons. A drafted lesson has the
    version that it was approved with. A teacher's lesson has the version of the package's latest
    published reading; if there is none, the last version that came in a course file before the
    first review, or else version 1.
    """
    return packages.save_package(call.db, call.actor, package_id, call.body)


@api.operation(f"DELETE {PACKAGE}", STAFF)
def retire_package(call: Call, package_id: str) -> None:
    """Retire a knowledge package. Its activities stay, but no more are made from it."""
    packages.retire_package(call.db, call.actor, package_id)


@api.operation(
    f"GET {PACKAGE}/versions", REVIEWERS, query=WholeListQuery, reply=page_of(VersionSchema)
)
def list_package_versions(call: Call, package_id: str) -> Page[packages.Version]:
    """Every version of a package, newest first, with those that were only proposed."""
    versions = packages.list_versions(call.db, call.actor, package_id)
    return paginate_list(versions, lambda version: str(version.version_number), call.query)


@api.operation(
    f"POST {PACKAGE}/produce", STAFF, body=schemas.ProduceSchema, reply=StartedSchema, status=202
)
def produce_content(call: Call, package_id: str) -> dict[str, str]:
    """Draft lessons for each mini-concept or, with `add`, more material for the skill.

    A package has one open run at a time, and one addition beside it. An addition needs a model, and
    replaces nothing. Producing again after a failure keeps the reviewers' notes and edits.

    A fault repeats only the calls of one draft. Writing is retried after 5 and 10 s, and checking
    after 2 and 4 s.
    """
    if types := call.body.get("add"):
        return {"workflow_id": additions.produce(call.db, call.actor, package_id, types)}
    return {"workflow_id": production.produce(call.db, call.actor, package_id)}


@api.operation("GET /reviews", REVIEWERS, query=schemas.ReviewQuery, reply=page_of(RunSchema))
def list_reviews(call: Call) -> Page[Any]:
    """The runs that wait for a person, oldest first. `stage` lists others.

    A run whose package, skill or course is archived leaves the queue, and returns if that is
    restored.
    """
    return reviews.list_reviews(call.db, call.actor, call.query)


@api.operation("GET /workflows/<workflow_id>/drafts", REVIEWERS, reply=schemas.DraftsSchema)
def read_drafts(call: Call, workflow_id: str) -> reviews.RunDetails:
    """A run's drafts with their scores and flags, and the activities that they would replace.

    A flag that is no error only shows a reviewer where to look: `duplicate_options`, `long_key`
    (the right option is much the longest), `all_or_none` ("All of the above" or its like),
    `disputed_key` (the critic, who did not see the key, chose another option), `not_solved` (the
    critic left the question out) and `new_link` (a web address that the package does not give).

    A template is sent back to the model if a variant does not load, if it gives under five
    different questions, or if a wrong answer always equals the key. One that still fails is in
    `left_out`. Volunteers do not see the questions of an exam that a draft would replace.
    """
    return reviews.read_drafts(call.db, call.actor, workflow_id)


@api.operation(
    "POST /workflows/<workflow_id>/approve", REVIEWERS, body=schemas.ApprovalSchema, reply=RunSchema
)
def approve_drafts(call: Call, workflow_id: str) -> Any:
    """Publish the drafts. If any failed the gate, give an `override_reason`.

    A stale `revision` is 409, as is the second of two decisions made at once.

    A new reading retires the package's active readings, and a new quiz its quiz activities. A video
    is retired only if a sweep found it weak. A quiz from an earlier publication is retired with its
    activity, unless a teacher wrote it, gave it times or an attempt limit, hid its keys, or offers
    it in another activity. Results stay.

    If the package was changed during the review, that change stays current. If it was moved to
    another skill, the activities and their questions are published under that skill.
    """
    return decisions.approve(call.db, call.actor, workflow_id, **call.body)


@api.operation(
    "POST /workflows/<workflow_id>/edit",
    REVIEWERS,
    body=schemas.DraftsEditSchema,
    reply=RunSchema,
    max_bytes=8 * MEGABYTE,
)
def edit_drafts(call: Call, workflow_id: str) -> Any:
    """Change drafts or their package. The reply holds the new `revision`, to approve.

    `questions` is the whole quiz, as in a course. The checks run again but the critic does not, so
    a draft with low scores still needs an override. A corrected `package` becomes current when the
    lessons go to all learners. A model's drafts follow it only if they are sent back.
    """
    return decisions.edit(call.db, call.actor, workflow_id, **call.body)


@api.operation(
    "POST /workflows/<workflow_id>/reject", REVIEWERS, body=schemas.RejectionSchema, reply=RunSchema
)
def reject_drafts(call: Call, workflow_id: str) -> Any:
    """End the run or, with `feedback`, ask for another round.

    A model writes all drafts again, or those in `draft_ids`. Every later round gets the feedback
    and the edits. Without a model, `feedback` is 409.
    """
    return decisions.reject(call.db, call.actor, workflow_id, **call.body)


@api.operation(
    "POST /workflows/<workflow_id>/rollback", STAFF, body=schemas.RollbackSchema, reply=RunSchema
)
def roll_back_content(call: Call, workflow_id: str) -> Any:
    """Undo a package's latest publication. Learners' results stay.

    It also undoes an addition. The run's questions are retired, unless another quiz lists them.
    """
    return decisions.roll_back(call.db, call.actor, workflow_id, **call.body)
