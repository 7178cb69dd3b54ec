-- +goose Up

-- After an import of orders most products wait to be ranked, and each round would sort them all.
CREATE INDEX product_sales_behind ON product_sales ((units - ranked) DESC) WHERE units <> ranked;
DROP INDEX product_sales_product_id_idx;
