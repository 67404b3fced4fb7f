<?php
// Installs the WordPress in ./wordpress, and publishes ./posts.json in it.

define('WP_INSTALLING', true);

// In place of WordPress's own, which sends mail.
function wp_new_blog_notification() {}

require 'wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

add_filter('pre_http_request', fn() => new WP_Error('offline'));
$owner = wp_install('Benchmark', 'owner', 'owner@example.org', false)['user_id'];
wp_delete_post(1, true);
update_option('posts_per_rss', 20);
update_option('show_avatars', 0);
$wp_rewrite->set_permalink_structure('/%postname%/');

$wpdb->query('START TRANSACTION');
foreach (json_decode(file_get_contents('posts.json')) as $post) {
    $id = wp_insert_post([
        'post_author' => $owner,
        'post_name' => "story-$post->number",
        'post_title' => $post->title,
        'post_content' => $post->html,
        'post_date' => $post->date,
        'post_status' => 'publish',
    ]);
    $id or exit(1);
    wp_set_post_tags($id, [$post->tag]);
    wp_insert_comment(['comment_post_ID' => $id, 'comment_author' => 'Reader', 'comment_content' => $post->comment]);
}
$wpdb->query('COMMIT');
flush_rewrite_rules(false);
