-- name: InsertUser :one
INSERT INTO users (email, email_key, name, role, password_hash) VALUES ($1, $2, $3, $4, $5) RETURNING *;

-- name: UserByID :one
SELECT * FROM users WHERE id = @id;

-- name: UserByEmail :one
SELECT * FROM users WHERE email_key = @email_key;

-- name: ResetPassword :exec
WITH ended AS (DELETE FROM sessions WHERE user_id = @id)
UPDATE users SET password_hash = @password_hash WHERE users.id = @id;

-- name: InsertSession :exec
INSERT INTO sessions (token_hash, user_id, expires_at) VALUES ($1, $2, $3);

-- name: UserBySession :one
SELECT users.* FROM sessions JOIN users ON users.id = sessions.user_id
WHERE token_hash = @token_hash AND expires_at > @now;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE token_hash = @token_hash;

-- name: DeleteSessionsOfUser :exec
DELETE FROM sessions WHERE user_id = @user_id;

-- name: DeleteExpiredSessions :exec
DELETE FROM sessions WHERE expires_at <= @now;
