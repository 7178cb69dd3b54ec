import { Alert, Button, Progress, Text } from "@mantine/core";
import type { ReactElement } from "react";
import { useParams } from "react-router";

import { formatTime, plural, sentence } from "../../../shared/src/format";
import { Problems } from "../../../shared/src/states";
import { graphql } from "../gql";
import type { ImportQuery } from "../gql/graphql";
import { useLive } from "../ui/changes";
import { Fetched } from "../ui/Fetched";
import { Figures, NotFound, Page, Section } from "../ui/Page";
import { Status } from "../ui/Status";
import { PlainTable } from "../ui/tables";
import { previewed, useImport } from "./useImport";

type Import = NonNullable<ImportQuery["import"]>;

const One = graphql(`
  query Import($id: ID!) {
    import(id: $id) {
      id
      fileName
      dryRun
      status
      failure
      createdAt
      products
      variants
      orders
      created
      updated
      unchanged
      errorCount
      errors {
        line
        column
        message
      }
      warningCount
      warnings {
        line
        column
        message
      }
    }
  }
`);

const Updated = graphql(`
  subscription ImportUpdated($id: ID!) {
    importUpdated(id: $id) {
      status
      products
      orders
      errorCount
    }
  }
`);

export function ImportPage(): ReactElement {
  const { id = "" } = useParams();
  useLive(Updated, { id });
  return (
    <Fetched key={id} query={One} variables={{ id }}>
      {(data) => (data.import ? <Report report={data.import} /> : <NotFound />)}
    </Fetched>
  );
}

function summary({ id, status, dryRun }: Import): string {
  const next = previewed.has(id) ? "Import it if this looks right." : "To import the file, choose it again.";
  return {
    QUEUED: "Waiting for its turn…",
    RUNNING: "Reading the file…",
    FAILED: "The file could not be read to its end.",
    DONE: dryRun ? `The preview is ready, and nothing has been stored. ${next}` : "The import is finished.",
  }[status];
}

function Report({ report }: { report: Import }): ReactElement {
  const importing = useImport();
  const request = report.status === "DONE" && previewed.get(report.id);
  const read: Record<string, number> =
    report.orders > 0 ? { Orders: report.orders } : { Products: report.products, Variants: report.variants };
  return (
    <Page
      title={`${report.dryRun ? "Preview" : "Import"} of ${report.fileName || "a file"}`}
      back={{ to: "/imports", label: "Imports" }}
      badge={<Status of={report.status} />}
      about={formatTime(report.createdAt)}
      actions={
        request && (
          <Button loading={importing.busy} onClick={() => void importing.start(request, false)}>
            Import this file
          </Button>
        )
      }
    >
      <Problems of={importing.problems} />
      <Section>
        <Text role="status">{summary(report)}</Text>
        {/* The shop does not know how many rows are to come, so the counts show the progress. */}
        {["QUEUED", "RUNNING"].includes(report.status) && <Progress value={100} animated aria-hidden />}
        {report.failure && <Alert color="red">{sentence(report.failure)}</Alert>}
        <Figures of={{ ...read, New: report.created, Changed: report.updated, Unchanged: report.unchanged }} />
      </Section>
      <RowProblems
        noun="error"
        about="Each leaves its product or order out."
        count={report.errorCount}
        rows={report.errors}
      />
      <RowProblems
        noun="warning"
        about="These rows are read, with the change stated."
        count={report.warningCount}
        rows={report.warnings}
      />
    </Page>
  );
}

interface RowProblemsProps {
  noun: string;
  about: string;
  count: number;
  rows: Import["errors"];
}

function RowProblems({ noun, about, count, rows }: RowProblemsProps): ReactElement | null {
  if (count === 0) {
    return null;
  }
  return (
    <Section
      title={plural(count, noun)}
      about={count > rows.length ? `${about} These are the first ${String(rows.length)}.` : about}
    >
      <PlainTable
        rows={rows}
        empty="They are listed once the file has been read."
        columns={[
          { title: "Where", kind: "short", cell: (row) => `Line ${String(row.line)}` },
          { title: "Column", cell: (row) => row.column },
          { title: "Problem", cell: (row) => sentence(row.message) },
        ]}
      />
    </Section>
  );
}
