import { createTheme, type CSSVariablesResolver } from "@mantine/core";

export const theme = createTheme({
  primaryColor: "souk",
  primaryShade: 8,
  colors: {
    souk: [
      "#eef8f6",
      "#d9eee9",
      "#b3ddd4",
      "#87c8bb",
      "#5bb1a2",
      "#379787",
      "#217f71",
      "#166c61",
      "#0f5c54",
      "#0a4740",
    ],
  },
  black: "#1c2321",
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  headings: {
    fontWeight: "650",
    sizes: { h1: { fontSize: "1.75rem" }, h2: { fontSize: "1.25rem" }, h3: { fontSize: "1.05rem" } },
  },
  components: {
    Badge: { defaultProps: { variant: "light", tt: "none", fw: 600 } },
    Modal: { styles: { title: { fontWeight: 650 } }, defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Drawer: { styles: { title: { fontWeight: 650 } }, defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
    Notification: { defaultProps: { closeButtonProps: { "aria-label": "Close" } } },
  },
});

/** Darkens those of Mantine's text colors that fall short of WCAG's contrast. */
export const readableColors: CSSVariablesResolver = () => ({
  variables: {},
  dark: {},
  light: {
    "--mantine-color-dimmed": "#59635f",
    "--mantine-color-placeholder": "#6b7571",
    "--mantine-color-error": "#b42318",
    "--mantine-color-red-filled": "#b42318",
    "--mantine-color-red-text": "#b42318",
    "--mantine-color-red-outline": "#b42318",
    "--mantine-color-red-light-color": "#912018",
    "--mantine-color-yellow-light-color": "#7a4100",
    "--mantine-color-orange-light-color": "#8a3600",
    "--mantine-color-green-light-color": "#14532d",
    "--mantine-color-blue-light-color": "#12467c",
  },
});
