-- name: InsertImport :one
INSERT INTO imports (status, request) VALUES ('UPLOADING', @request) RETURNING id;

-- name: InsertImportChunk :exec
INSERT INTO import_chunks (import_id, position, data) VALUES ($1, $2, $3);

-- name: ImportChunk :one
SELECT data FROM import_chunks WHERE import_id = @import_id AND position = @position;

-- name: DeleteImportChunks :exec
DELETE FROM import_chunks WHERE import_id = @import_id;

-- name: DeleteImport :exec
DELETE FROM imports WHERE id = @id;

-- name: ImportByID :one
SELECT * FROM imports WHERE id = @id;

-- name: ListImports :many
SELECT * FROM imports WHERE status <> 'UPLOADING' ORDER BY id DESC LIMIT @max_rows;

-- name: CountWaitingImports :one
SELECT count(*) FROM imports WHERE status IN ('QUEUED', 'RUNNING');

-- name: StartNextImport :one
UPDATE imports SET status = 'RUNNING', attempts = attempts + 1
WHERE id = (SELECT min(i.id) FROM imports i WHERE i.status IN ('QUEUED', 'RUNNING'))
RETURNING *;

-- name: SaveImport :exec
UPDATE imports SET status = @status, report = @report WHERE id = @id;

-- name: TrimImports :exec
DELETE FROM imports
WHERE created_at < now() - CASE status WHEN 'UPLOADING' THEN interval '1 day' ELSE interval '7 days' END;
