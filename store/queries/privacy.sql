-- All that is kept on one person, less hashes and internal keys.
-- name: ExportPerson :one
SELECT jsonb_build_object(
    'account', (SELECT to_jsonb(u) - 'password_hash' - 'email_key' FROM users u WHERE u.id = @user_id::bigint),
    'identities', ARRAY(SELECT to_jsonb(i) - 'user_id' FROM identities i WHERE i.user_id = @user_id::bigint),
    'sessions', ARRAY(SELECT jsonb_build_object('expires_at', s.expires_at) FROM sessions s WHERE s.user_id = @user_id::bigint),
    'challenges', ARRAY(SELECT to_jsonb(c) - 'token_hash' - 'user_id' FROM challenges c WHERE c.user_id = @user_id::bigint),
    'addresses', ARRAY(SELECT to_jsonb(a) - 'user_id' FROM addresses a WHERE a.user_id = @user_id::bigint ORDER BY a.id),
    'saved_items', ARRAY(
        SELECT to_jsonb(s) - 'user_id' || jsonb_build_object('name', p.name)
        FROM saved_items s JOIN products p ON p.id = s.product_id WHERE s.user_id = @user_id::bigint
    ),
    'reviews', ARRAY(SELECT to_jsonb(r) - 'user_id' FROM reviews r WHERE r.user_id = @user_id::bigint ORDER BY r.id),
    'links', ARRAY(SELECT to_jsonb(k) - 'owner_id' FROM links k WHERE k.owner_id = @user_id::bigint ORDER BY k.id),
    'viewed_products', ARRAY(
        SELECT p.name FROM recent_views v JOIN products p ON p.id = ANY(v.product_ids) WHERE v.user_id = @user_id::bigint
    ),
    'storefront_events', ARRAY(
        SELECT to_jsonb(e) - 'serial' FROM analytics_events e
        WHERE e.visitor_id = ANY(
            ARRAY(SELECT v.visitor_id FROM order_visitors v WHERE v.order_id = ANY(@order_ids::uuid[])) || sqlc.narg(visitor_of_cart)::uuid
        )
        ORDER BY e.serial
    ),
    'store_credit', ARRAY(
        SELECT jsonb_build_object(
            'currency', a.currency,
            'balance', a.balance,
            'entries', ARRAY(SELECT to_jsonb(e) FROM ledger_entries e WHERE e.account_id = a.id ORDER BY e.id)
        )
        FROM ledger_accounts a WHERE a.user_id = @user_id::bigint
    ),
    'staff_actions', ARRAY(
        SELECT to_jsonb(a) - 'arguments' FROM staff_actions a WHERE a.staff_id = @user_id::bigint ORDER BY a.id
    ),
    'orders', ARRAY(
        SELECT to_jsonb(o) - 'email_key' || jsonb_build_object(
            'lines', ARRAY(SELECT to_jsonb(l) - 'order_id' FROM order_lines l WHERE l.order_id = o.id ORDER BY l.position),
            'timeline', ARRAY(SELECT to_jsonb(e) - 'order_id' FROM order_events e WHERE e.order_id = o.id ORDER BY e.version),
            'discounts', ARRAY(SELECT to_jsonb(d) - 'order_id' - 'email_key' FROM discount_uses d WHERE d.order_id = o.id),
            'shipments', ARRAY(SELECT to_jsonb(s) - 'order_id' FROM shipments s WHERE s.order_id = o.id ORDER BY s.version),
            'tickets', ARRAY(SELECT to_jsonb(t) - 'order_id' - 'code' FROM tickets t WHERE t.order_id = o.id ORDER BY t.id),
            'payments', ARRAY(SELECT to_jsonb(p) - 'order_id' FROM payments p WHERE p.order_id = o.id),
            'refunds', ARRAY(SELECT to_jsonb(r) - 'order_id' FROM refunds r WHERE r.order_id = o.id ORDER BY r.id),
            'disputes', ARRAY(SELECT to_jsonb(d) - 'order_id' FROM disputes d WHERE d.order_id = o.id)
        )
        FROM orders o WHERE o.id = ANY(@order_ids::uuid[]) ORDER BY o.id
    )
)::jsonb;
