"""A made-up blog, and its WordPress export."""

import random
from dataclasses import dataclass
from datetime import datetime, timedelta

SEARCHED_WORD = "blockade"
VOCABULARY = (
    "the a of to and in was had fleet army planet empire blockade treaty spy colony rim ore fuel raid envoy council "
    "veteran fortress starbase harvest rumour Traxon Hôgdig Thain Axis sailed fell held denied offered before after"
)


@dataclass(frozen=True)
class Post:
    number: int
    title: str
    html: str
    tag: str
    comment: str
    date: str


def write(count: int, start: datetime, interval: timedelta) -> list[Post]:
    """Oldest first. But for its dates, a longer list begins with a shorter one."""
    dice, words = random.Random(1), VOCABULARY.split()

    def text(length: int) -> str:
        return " ".join(dice.choices(words, k=length))

    return [
        Post(
            number=number,
            title=f"Story {number} {text(4)}",
            html="".join(f"<p><strong>{text(2)}</strong> {text(65)}.</p>" for _ in range(3)),
            tag=f"Sector {number % 20}",
            comment=text(20),
            date=f"{start + interval * (number - 1):%Y-%m-%d %H:%M:%S}",
        )
        for number in range(1, count + 1)
    ]


def _item(post: Post) -> str:
    return f"""<item><title>{post.title}</title><link>https://example.org/story-{post.number}/</link>
<guid>https://example.org/?p={post.number}</guid><dc:creator>Reporter</dc:creator>
<content:encoded><![CDATA[{post.html}]]></content:encoded>
<wp:post_id>{post.number}</wp:post_id><wp:post_date_gmt>{post.date}</wp:post_date_gmt>
<wp:status>publish</wp:status><wp:post_type>post</wp:post_type><category domain="post_tag">{post.tag}</category>
<wp:comment><wp:comment_id>{post.number}</wp:comment_id><wp:comment_author>Reader</wp:comment_author>
<wp:comment_date_gmt>{post.date}</wp:comment_date_gmt><wp:comment_approved>1</wp:comment_approved>
<wp:comment_content>{post.comment}</wp:comment_content></wp:comment></item>
"""


def as_export(posts: list[Post]) -> str:
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"
 xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/">
<channel><title>Benchmark</title><link>https://example.org</link><wp:wxr_version>1.2</wp:wxr_version>
{"".join(map(_item, posts))}</channel></rss>
"""
