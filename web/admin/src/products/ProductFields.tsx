import { NativeSelect, TagsInput, Textarea, TextInput } from "@mantine/core";
import type { UseFormReturnType } from "@mantine/form";
import type { ReactElement } from "react";

import { CategoryInput } from "../catalog/categoryTree";
import type { AttributeInput, ProductStatus } from "../gql/graphql";
import { Fields } from "../ui/Form";
import { choices } from "../ui/inputs";
import { AttributesInput } from "./AttributesInput";

export const productStatuses: ProductStatus[] = ["ACTIVE", "DRAFT", "ARCHIVED"];

export interface ProductValues {
  name: string;
  slug: string;
  descriptionHtml: string;
  brand: string;
  status: ProductStatus;
  categoryId: string | null;
  tags: string[];
  attributes: AttributeInput[];
}

export const productLabels: Record<keyof ProductValues, string> = {
  name: "Name",
  slug: "Slug",
  descriptionHtml: "Description",
  brand: "Brand",
  status: "Status",
  categoryId: "Category",
  tags: "Tags",
  attributes: "Attributes",
};

export function ProductFields({ form }: { form: UseFormReturnType<ProductValues> }): ReactElement {
  const field = (name: keyof ProductValues) => ({ label: productLabels[name], ...form.getInputProps(name) });
  return (
    <>
      <TextInput {...field("name")} required />
      <Textarea
        {...field("descriptionHtml")}
        description="HTML. Scripts and styles are removed."
        rows={4}
        resize="vertical"
      />
      <Fields>
        <NativeSelect {...field("status")} data={choices(productStatuses)} />
        <TextInput {...field("brand")} />
        <TextInput {...field("slug")} placeholder="Made from the name" />
      </Fields>
      <CategoryInput {...field("categoryId")} />
      <TagsInput {...field("tags")} placeholder="Type a tag and press Enter" />
      <AttributesInput {...field("attributes")} label="Attribute" />
    </>
  );
}
