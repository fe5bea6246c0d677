import json


def test_a_json_file_saved_with_a_byte_order_mark_reads_like_a_clean_one(sqlite_school):
    saved = json.dumps({"title": "Đại số"}, ensure_ascii=False).encode("utf-8-sig")
    headers = {"Content-Type": "application/json"}
    assert (
        sqlite_school.admin.put("/api/courses/c", data=saved, headers=headers)["title"] == "Đại số"
    )


def test_a_filter_that_is_left_empty_filters_nothing(sqlite_school):
    get = sqlite_school.admin.get
    assert get("/api/users?role=&cursor=&limit=")["total"] == 1
    assert get("/api/workflows?status=&type=") == get("/api/workflows")


def test_the_docs_are_at_their_own_address(sqlite_school):
    reply = sqlite_school.admin.call("GET", "/api/docs", allow_redirects=False)
    assert (reply.status_code, "swagger-ui" in reply.text) == (200, True)
