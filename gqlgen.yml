# There is no `resolver:` section: the resolvers are written by hand, one file for each domain.
schema:
  - schema.graphqls
exec:
  package: graph
  filename: graph/generated.go
model:
  package: graph
  filename: graph/models_generated.go

omit_complexity: true # internal/httpapi counts cost itself
omit_root_models: true
omit_slice_element_pointers: true
omit_enum_json_marshalers: true
skip_mod_tidy: true

directives:
  cacheControl: { skip_runtime: true }
  cost: { skip_runtime: true }

models:
  String: { model: [souk/graph.String, github.com/99designs/gqlgen/graphql.String] }
  Int: { model: souk/graph.Int }
  ID: { model: github.com/99designs/gqlgen/graphql.ID }
  Decimal: { model: souk/graph.Decimal }
  CurrencyCode: { model: souk/graph.CurrencyCode }
  CountryCode: { model: souk/graph.CountryCode }
  DateTime: { model: souk/graph.DateTime }
  URL: { model: souk/graph.URL }
  HTML: { model: github.com/99designs/gqlgen/graphql.String }

  Node: { model: souk/graph.Node }
  PageInfo: { model: souk/internal/page.Info }
  Money: { model: souk/internal/money.Money }
  UserError: { model: souk/internal/fault.Error }
  UserErrorCode: { model: souk/internal/fault.Code }
  Address: { model: souk/internal/postal.Address }
  AddressInput: { model: souk/internal/postal.Address }

  Product:
    model: souk/internal/catalog.Product
    fields:
      id: { fieldName: GlobalID }
      images: { fieldName: FirstImages }
      variants: { fieldName: VariantPage }
  ProductStatus: { model: souk/internal/catalog.Status }
  ProductSort: { model: souk/internal/catalog.Sort }
  ProductConnection: { model: souk/internal/catalog.Listing }
  ProductEdge: { model: souk/graph.ProductEdge }
  Variant:
    model: souk/internal/catalog.Variant
    fields:
      id: { fieldName: GlobalID }
  VariantConnection: { model: souk/internal/catalog.VariantPage }
  VariantEdge: { model: souk/graph.VariantEdge }
  Inventory: { model: souk/internal/inventory.Level }
  Category:
    model: souk/internal/catalog.Category
    fields:
      id: { fieldName: GlobalID }
      children: { resolver: true }
  Attribute: { model: souk/internal/catalog.Attribute }
  AttributeInput: { model: souk/internal/catalog.Attribute }
  Image: { model: souk/internal/catalog.Image }
  ImageInput: { model: souk/internal/catalog.Image }
  PriceRange: { model: souk/internal/catalog.PriceRange }
  ProductUpdateInput:
    fields:
      name: { omittable: true }
      slug: { omittable: true }
      descriptionHtml: { omittable: true }
      brand: { omittable: true }
      status: { omittable: true }
      categoryId: { omittable: true }
      tags: { omittable: true }
      attributes: { omittable: true }
      images: { omittable: true }
  VariantUpdateInput:
    fields:
      sku: { omittable: true }
      options: { omittable: true }
      prices: { omittable: true }
      compareAtPrices: { omittable: true }

  SearchFilter: { model: souk/internal/search.Filter }
  FacetFilter: { model: souk/internal/search.FacetFilter }
  SearchSort: { model: souk/internal/search.Sort }
  SearchResult: { model: souk/internal/search.Result }
  Facet: { model: souk/internal/search.Facet }
  FacetValue: { model: souk/internal/search.FacetValue }
  PriceBucket: { model: souk/internal/search.PriceBucket }

  User:
    model: souk/internal/account.User
    fields:
      id: { fieldName: GlobalID }
  Role: { model: souk/internal/account.Role }

  Cart: { model: souk/internal/checkout.Quote }
  CartLine: { model: souk/internal/checkout.QuoteLine }
  UnavailableCartLine: { model: souk/internal/checkout.UnavailableLine }
  ShippingOption: { model: souk/internal/checkout.ShippingOption }
  Totals: { model: souk/internal/pricing.Totals }
  StripePayment: { model: souk/internal/checkout.StripePayment }
  CartDetailsInput:
    fields:
      email: { omittable: true }
      shippingAddress: { omittable: true }
      shippingOptionId: { omittable: true }

  Order:
    model: souk/internal/order.Order
    fields:
      id: { fieldName: GlobalID }
      lines: { resolver: true }
  OrderStatus: { model: souk/internal/order.Status }
  OrderLine:
    model: souk/internal/order.Line
    fields:
      id: { fieldName: GlobalID }
  OrderConnection: { model: souk/graph.OrderConnection }
  OrderEdge: { model: souk/graph.OrderEdge }
