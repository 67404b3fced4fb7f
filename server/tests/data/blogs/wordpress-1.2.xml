<?xml version="1.0" encoding="UTF-8" ?>
<rss version="2.0" xmlns:excerpt="http://wordpress.org/export/1.2/excerpt/" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.2/">
<channel>
<title>Rim Dispatches</title>
<link>https://example.org</link>
<wp:wxr_version>1.2</wp:wxr_version>
<wp:base_site_url>https://example.org</wp:base_site_url>
<wp:base_blog_url>https://example.org</wp:base_blog_url>
<wp:author><wp:author_login><![CDATA[hogdig]]></wp:author_login><wp:author_email>hogdig@example.org</wp:author_email><wp:author_display_name><![CDATA[Hôgdig]]></wp:author_display_name></wp:author>
<wp:author><wp:author_login><![CDATA[vex]]></wp:author_login><wp:author_email>vex@example.org</wp:author_email><wp:author_display_name><![CDATA[Vexmarrow]]></wp:author_display_name></wp:author>
<item>
<title><![CDATA[Smoke &amp; mirrors]]></title>
<link>https://example.org/2008/12/smoke-and-mirrors/</link>
<pubDate>Sun, 14 Dec 2008 14:00:00 +0000</pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=11</guid>
<content:encoded><![CDATA[The decoys <strong>worked</strong>.

<!--more-->

[caption id="attachment_30" align="alignnone" width="300"]<img src="https://example.org/img/map.png" alt="Map" /> The rim on turn one[/caption]

[gallery ids="30"]

[embed]https://example.org/video/7[/embed]

We lost [two] ships.]]></content:encoded>
<excerpt:encoded><![CDATA[A short account.]]></excerpt:encoded>
<wp:post_id>11</wp:post_id>
<wp:post_date><![CDATA[2008-12-14 09:00:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[2008-12-14 14:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[smoke-and-mirrors]]></wp:post_name>
<wp:status><![CDATA[publish]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>1</wp:is_sticky>
<category domain="category" nicename="turn-reports"><![CDATA[Turn reports]]></category>
<category domain="post_tag" nicename="ore-fuel"><![CDATA[Ore &amp; fuel]]></category>
<wp:comment>
<wp:comment_id>1</wp:comment_id>
<wp:comment_author><![CDATA[Zéphine]]></wp:comment_author>
<wp:comment_author_email>reader@example.org</wp:comment_author_email>
<wp:comment_author_IP>192.0.2.7</wp:comment_author_IP>
<wp:comment_date>2008-12-15 10:00:00</wp:comment_date>
<wp:comment_date_gmt>2008-12-15 15:00:00</wp:comment_date_gmt>
<wp:comment_content><![CDATA[How many decoys?]]></wp:comment_content>
<wp:comment_approved>1</wp:comment_approved>
<wp:comment_type>comment</wp:comment_type>
<wp:comment_parent>0</wp:comment_parent>
</wp:comment>
<wp:comment>
<wp:comment_id>2</wp:comment_id>
<wp:comment_author><![CDATA[Hôgdig]]></wp:comment_author>
<wp:comment_date>2008-12-15 11:00:00</wp:comment_date>
<wp:comment_date_gmt>2008-12-15 16:00:00</wp:comment_date_gmt>
<wp:comment_content><![CDATA[Six.]]></wp:comment_content>
<wp:comment_approved>1</wp:comment_approved>
<wp:comment_type></wp:comment_type>
<wp:comment_parent>1</wp:comment_parent>
</wp:comment>
<wp:comment>
<wp:comment_id>3</wp:comment_id>
<wp:comment_author><![CDATA[Coils]]></wp:comment_author>
<wp:comment_date>2008-12-16 10:00:00</wp:comment_date>
<wp:comment_date_gmt>2008-12-16 15:00:00</wp:comment_date_gmt>
<wp:comment_content><![CDATA[ZQX-771 Cheap coils.]]></wp:comment_content>
<wp:comment_approved>spam</wp:comment_approved>
<wp:comment_type></wp:comment_type>
<wp:comment_parent>0</wp:comment_parent>
</wp:comment>
<wp:comment>
<wp:comment_id>4</wp:comment_id>
<wp:comment_author><![CDATA[Orrin]]></wp:comment_author>
<wp:comment_date>2008-12-17 10:00:00</wp:comment_date>
<wp:comment_date_gmt>2008-12-17 15:00:00</wp:comment_date_gmt>
<wp:comment_content><![CDATA[ZQX-771 Let me in.]]></wp:comment_content>
<wp:comment_approved>0</wp:comment_approved>
<wp:comment_type></wp:comment_type>
<wp:comment_parent>0</wp:comment_parent>
</wp:comment>
<wp:comment>
<wp:comment_id>5</wp:comment_id>
<wp:comment_author><![CDATA[Guild News]]></wp:comment_author>
<wp:comment_author_url>https://guild.example.org/</wp:comment_author_url>
<wp:comment_date>2008-12-18 10:00:00</wp:comment_date>
<wp:comment_date_gmt>2008-12-18 15:00:00</wp:comment_date_gmt>
<wp:comment_content><![CDATA[[…] decoys […]]]></wp:comment_content>
<wp:comment_approved>1</wp:comment_approved>
<wp:comment_type>pingback</wp:comment_type>
<wp:comment_parent>0</wp:comment_parent>
</wp:comment>
</item>
<item>
<title><![CDATA[Hôgdig’s star ★]]></title>
<link>https://example.org/2008/12/hogdigs-star-%e2%98%85/</link>
<pubDate>Thu, 01 Jan 2009 03:30:00 +0000</pubDate>
<dc:creator><![CDATA[vex]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=12</guid>
<content:encoded><![CDATA[<!-- wp:paragraph -->
<p>After <a href="http://example.org/2008/12/smoke-and-mirrors/#more-11">the decoys</a> came <a href="https://example.org/?p=13">a count</a>. The beacon sent <code>a[b[0]]]]><![CDATA[>1</code>.</p>
<!-- /wp:paragraph -->

<!-- wp:image -->
<figure class="wp-block-image"><img src="https://example.org/img/scout.jpg" alt=""/></figure>
<!-- /wp:image -->]]></content:encoded>
<wp:post_id>12</wp:post_id>
<wp:post_date><![CDATA[2008-12-31 22:30:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[2009-01-01 03:30:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[hogdigs-star-%e2%98%85]]></wp:post_name>
<wp:status><![CDATA[publish]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
<category domain="post_tag" nicename="hogdig"><![CDATA[Hôgdig]]></category>
</item>
<item>
<title><![CDATA[]]></title>
<link>https://example.org/2009/01/13/</link>
<pubDate></pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=13</guid>
<content:encoded><![CDATA[One

Two
Three]]></content:encoded>
<wp:post_id>13</wp:post_id>
<wp:post_date><![CDATA[2009-01-03 07:15:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[0000-00-00 00:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[13]]></wp:post_name>
<wp:status><![CDATA[publish]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
<category domain="category" nicename="uncategorized"><![CDATA[Uncategorized]]></category>
</item>
<item>
<title><![CDATA[ZQX-771 Ambush plan]]></title>
<link>https://example.org/?p=14</link>
<pubDate></pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=14</guid>
<content:encoded><![CDATA[Third moon.]]></content:encoded>
<wp:post_id>14</wp:post_id>
<wp:post_date><![CDATA[2009-01-05 09:00:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[0000-00-00 00:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[]]></wp:post_name>
<wp:status><![CDATA[draft]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
<item>
<title><![CDATA[ZQX-771 Diary]]></title>
<link>https://example.org/2009/01/diary/</link>
<pubDate>Tue, 06 Jan 2009 14:00:00 +0000</pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=15</guid>
<content:encoded><![CDATA[I trust nobody.]]></content:encoded>
<wp:post_id>15</wp:post_id>
<wp:post_date><![CDATA[2009-01-06 09:00:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[2009-01-06 14:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[diary]]></wp:post_name>
<wp:status><![CDATA[private]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
<item>
<title><![CDATA[ZQX-771 Allies only]]></title>
<link>https://example.org/2009/01/allies-only/</link>
<pubDate>Wed, 07 Jan 2009 14:00:00 +0000</pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=16</guid>
<content:encoded><![CDATA[Strike on turn nine.]]></content:encoded>
<wp:post_id>16</wp:post_id>
<wp:post_date><![CDATA[2009-01-07 09:00:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[2009-01-07 14:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[allies-only]]></wp:post_name>
<wp:status><![CDATA[publish]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password><![CDATA[moonrise]]></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
<wp:comment>
<wp:comment_id>6</wp:comment_id>
<wp:comment_author><![CDATA[Vexmarrow]]></wp:comment_author>
<wp:comment_date>2009-01-07 10:00:00</wp:comment_date>
<wp:comment_date_gmt>2009-01-07 15:00:00</wp:comment_date_gmt>
<wp:comment_content><![CDATA[ZQX-771 Agreed.]]></wp:comment_content>
<wp:comment_approved>1</wp:comment_approved>
<wp:comment_type></wp:comment_type>
<wp:comment_parent>0</wp:comment_parent>
</wp:comment>
</item>
<item>
<title><![CDATA[ZQX-771 Victory speech]]></title>
<link>https://example.org/?p=17</link>
<pubDate>Thu, 01 Jan 2099 14:00:00 +0000</pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=17</guid>
<content:encoded><![CDATA[We won.]]></content:encoded>
<wp:post_id>17</wp:post_id>
<wp:post_date><![CDATA[2099-01-01 09:00:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[2099-01-01 14:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[victory-speech]]></wp:post_name>
<wp:status><![CDATA[future]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
<item>
<title><![CDATA[ZQX-771 Angry letter]]></title>
<link>https://example.org/?p=18</link>
<pubDate>Thu, 08 Jan 2009 14:00:00 +0000</pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?p=18</guid>
<content:encoded><![CDATA[Sent in haste.]]></content:encoded>
<wp:post_id>18</wp:post_id>
<wp:post_date><![CDATA[2009-01-08 09:00:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[2009-01-08 14:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[angry-letter__trashed]]></wp:post_name>
<wp:status><![CDATA[trash]]></wp:status>
<wp:post_type><![CDATA[post]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
<item>
<title><![CDATA[House rules]]></title>
<link>https://example.org/house-rules/</link>
<pubDate>Tue, 02 Dec 2008 15:00:00 +0000</pubDate>
<dc:creator><![CDATA[hogdig]]></dc:creator>
<guid isPermaLink="false">http://example.org/?page_id=2</guid>
<content:encoded><![CDATA[One turn a day.]]></content:encoded>
<wp:post_id>2</wp:post_id>
<wp:post_date><![CDATA[2008-12-02 10:00:00]]></wp:post_date>
<wp:post_date_gmt><![CDATA[2008-12-02 15:00:00]]></wp:post_date_gmt>
<wp:post_name><![CDATA[house-rules]]></wp:post_name>
<wp:status><![CDATA[publish]]></wp:status>
<wp:post_type><![CDATA[page]]></wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
</channel>
</rss>
