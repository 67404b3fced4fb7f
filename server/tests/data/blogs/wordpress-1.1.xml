<?xml version="1.0" encoding="UTF-8" ?>
<rss version="2.0" xmlns:excerpt="http://wordpress.org/export/1.1/excerpt/" xmlns:content="http://purl.org/rss/1.0/modules/content/" xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:wp="http://wordpress.org/export/1.1/">
<channel>
<title>The Guild&#039;s Ledger</title>
<link>http://example.org</link>
<wp:wxr_version>1.1</wp:wxr_version>
<wp:base_site_url>http://example.org</wp:base_site_url>
<wp:base_blog_url>http://example.org</wp:base_blog_url>
<wp:author><wp:author_login>hogdig</wp:author_login><wp:author_email>hogdig@example.org</wp:author_email><wp:author_display_name><![CDATA[Hôgdig]]></wp:author_display_name></wp:author>
<wp:category><wp:term_id>3</wp:term_id><wp:category_nicename>trade</wp:category_nicename><wp:category_parent></wp:category_parent><wp:cat_name><![CDATA[Trade]]></wp:cat_name></wp:category>
<item>
<title>The Guild&#8217;s toll &amp; ours</title>
<link>http://example.org/?p=21</link>
<pubDate>Sat, 20 Dec 2008 17:00:00 +0000</pubDate>
<dc:creator>hogdig</dc:creator>
<guid isPermaLink="false">http://example.org/?p=21</guid>
<content:encoded><![CDATA[Tolls rose again.

[caption id="attachment_30" align="alignleft" width="300" caption="The toll gate"]<img src="http://example.org/wp-content/uploads/2008/12/gate.png" alt="" />[/caption]

Then came <a href="http://example.org/?p=22">a signal</a>.]]></content:encoded>
<wp:post_id>21</wp:post_id>
<wp:post_date>2008-12-20 12:00:00</wp:post_date>
<wp:post_date_gmt>2008-12-20 17:00:00</wp:post_date_gmt>
<wp:post_name>the-guilds-toll</wp:post_name>
<wp:status>publish</wp:status>
<wp:post_parent>0</wp:post_parent>
<wp:post_type>post</wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
<category domain="category" nicename="trade"><![CDATA[Trade]]></category>
<wp:comment>
<wp:comment_id>1</wp:comment_id>
<wp:comment_author><![CDATA[<b>Krell</b><script>alert(4)</script>]]></wp:comment_author>
<wp:comment_author_email>reader@example.org</wp:comment_author_email>
<wp:comment_author_IP>192.0.2.7</wp:comment_author_IP>
<wp:comment_date>2008-12-21 10:00:00</wp:comment_date>
<wp:comment_date_gmt>2008-12-21 15:00:00</wp:comment_date_gmt>
<wp:comment_content><![CDATA[Pay up.

It&#039;s the law.]]></wp:comment_content>
<wp:comment_approved>1</wp:comment_approved>
<wp:comment_type></wp:comment_type>
<wp:comment_parent>0</wp:comment_parent>
</wp:comment>
</item>
<item>
<title>Intercepted signal</title>
<link>http://example.org/?p=22</link>
<pubDate>Fri, 09 Jan 2009 16:00:00 +0000</pubDate>
<dc:creator>vex</dc:creator>
<guid isPermaLink="false">http://example.org/?p=22</guid>
<content:encoded><![CDATA[Static, then a voice.<script>alert(1)</script><img src="https://example.org/img/static.png" onerror="alert(2)" /> <a href="javascript:alert(3)">Answer it</a><iframe src="https://example.org/embed/beacon"></iframe> The channel closed.]]></content:encoded>
<wp:post_id>22</wp:post_id>
<wp:post_date>2009-01-09 11:00:00</wp:post_date>
<wp:post_date_gmt>2009-01-09 16:00:00</wp:post_date_gmt>
<wp:post_name>intercepted-signal</wp:post_name>
<wp:status>publish</wp:status>
<wp:post_parent>0</wp:post_parent>
<wp:post_type>post</wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
<item>
<title>ZQX-771 Price list</title>
<link>http://example.org/?p=23</link>
<pubDate>Wed, 30 Nov -0001 00:00:00 +0000</pubDate>
<dc:creator>hogdig</dc:creator>
<guid isPermaLink="false">http://example.org/?p=23</guid>
<content:encoded><![CDATA[Awaiting a second reader.]]></content:encoded>
<wp:post_id>23</wp:post_id>
<wp:post_date>0000-00-00 00:00:00</wp:post_date>
<wp:post_date_gmt>0000-00-00 00:00:00</wp:post_date_gmt>
<wp:post_name></wp:post_name>
<wp:status>pending</wp:status>
<wp:post_parent>0</wp:post_parent>
<wp:post_type>post</wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
<item>
<title>gate</title>
<link>http://example.org/?attachment_id=30</link>
<pubDate>Sat, 20 Dec 2008 16:00:00 +0000</pubDate>
<dc:creator>hogdig</dc:creator>
<guid isPermaLink="false">http://example.org/?p=30</guid>
<content:encoded><![CDATA[]]></content:encoded>
<wp:post_id>30</wp:post_id>
<wp:post_date>2008-12-20 11:00:00</wp:post_date>
<wp:post_date_gmt>2008-12-20 16:00:00</wp:post_date_gmt>
<wp:post_name>gate</wp:post_name>
<wp:status>inherit</wp:status>
<wp:post_parent>21</wp:post_parent>
<wp:post_type>attachment</wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
<wp:attachment_url>http://example.org/wp-content/uploads/2008/12/gate.png</wp:attachment_url>
<wp:postmeta><wp:meta_key>_wp_attached_file</wp:meta_key><wp:meta_value><![CDATA[2008/12/gate.png]]></wp:meta_value></wp:postmeta>
</item>
<item>
<title>Home</title>
<link>http://example.org/?p=31</link>
<pubDate>Tue, 02 Dec 2008 15:00:00 +0000</pubDate>
<dc:creator>hogdig</dc:creator>
<guid isPermaLink="false">http://example.org/?p=31</guid>
<content:encoded><![CDATA[]]></content:encoded>
<wp:post_id>31</wp:post_id>
<wp:post_date>2008-12-02 10:00:00</wp:post_date>
<wp:post_date_gmt>2008-12-02 15:00:00</wp:post_date_gmt>
<wp:post_name>home</wp:post_name>
<wp:status>publish</wp:status>
<wp:post_parent>0</wp:post_parent>
<wp:post_type>nav_menu_item</wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
<category domain="nav_menu" nicename="main"><![CDATA[Main]]></category>
<wp:postmeta><wp:meta_key>_menu_item_url</wp:meta_key><wp:meta_value><![CDATA[http://example.org/]]></wp:meta_value></wp:postmeta>
</item>
<item>
<title>Ore hauler</title>
<link>http://example.org/?starship=ore-hauler</link>
<pubDate>Wed, 03 Dec 2008 15:00:00 +0000</pubDate>
<dc:creator>hogdig</dc:creator>
<guid isPermaLink="false">http://example.org/?p=32</guid>
<content:encoded><![CDATA[Slow and roomy.]]></content:encoded>
<wp:post_id>32</wp:post_id>
<wp:post_date>2008-12-03 10:00:00</wp:post_date>
<wp:post_date_gmt>2008-12-03 15:00:00</wp:post_date_gmt>
<wp:post_name>ore-hauler</wp:post_name>
<wp:status>publish</wp:status>
<wp:post_parent>0</wp:post_parent>
<wp:post_type>starship</wp:post_type>
<wp:post_password></wp:post_password>
<wp:is_sticky>0</wp:is_sticky>
</item>
</channel>
</rss>
