import { createTheme, type CSSVariablesResolver, type MantineColorsTuple } from '@mantine/core';
import classes from './theme.module.css';

// prettier-ignore
const COLORS: Record<string, MantineColorsTuple> = {
  teal: ['#def3ef', '#bfe8e1', '#92dbcf', '#5ad7c4', '#2fb8a6', '#149b8c', '#0e8478', '#0b7269', '#095f58', '#074b46'],
  gray: ['#f5f7f8', '#eff2f4', '#e8edef', '#e0e6e9', '#c5cfd4', '#97a8b1', '#54656e', '#41515a', '#2a3840', '#132027'],
  dark: ['#e3eaed', '#c0ccd2', '#97a8b1', '#6c7e87', '#384850', '#243037', '#1c262b', '#131a1e', '#0f1518', '#0c1114'],
};

/** What floats stays in the landmark that it was opened from, and still escapes any scrolling box. */
const inPlace = { withinPortal: false, floatingStrategy: 'fixed' };

export const theme = createTheme({
  colors: COLORS,
  primaryColor: 'teal',
  primaryShade: 7,
  black: '#132027',
  fontFamily: "'Geist Variable', system-ui, sans-serif",
  fontFamilyMonospace: "'Geist Mono Variable', ui-monospace, monospace",
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.8125rem', lg: '0.9375rem', xl: '1.25rem' },
  spacing: { xs: '0.5rem', sm: '0.75rem', md: '1rem', lg: '1.25rem', xl: '2rem' },
  radius: { xs: '3px', sm: '4px', md: '6px', lg: '10px', xl: '16px' },
  defaultRadius: 'md',
  cursorType: 'pointer',
  respectReducedMotion: true,
  headings: {
    fontWeight: '600',
    sizes: { h1: { fontSize: '1.25rem' }, h2: { fontSize: '0.9375rem' }, h3: { fontSize: '0.8125rem' } },
  },
  components: {
    ActionIcon: { defaultProps: { variant: 'subtle', color: 'gray' } },
    Anchor: { defaultProps: { inherit: true, underline: 'always' } },
    Button: {
      classNames: { root: classes.button },
      vars: () => ({ root: { '--button-height-sm': '2rem', '--button-padding-x-sm': '0.75rem' } }),
    },
    Checkbox: { defaultProps: { size: 'xs', radius: 'sm' } },
    CloseButton: { defaultProps: { 'aria-label': 'Close' } },
    Combobox: {
      defaultProps: { ...inPlace, keepMounted: false },
      classNames: { dropdown: classes.floating, option: classes.option },
    },
    Input: {
      classNames: { wrapper: classes.input },
      vars: () => ({ wrapper: { '--input-height-sm': '2rem' } }),
    },
    InputWrapper: {
      defaultProps: { withAsterisk: false, inputWrapperOrder: ['label', 'input', 'description', 'error'] },
      classNames: { label: classes.label, description: classes.note, error: classes.note },
    },
    Menu: {
      defaultProps: { ...inPlace, position: 'bottom-end', withInitialFocusPlaceholder: false },
      classNames: { dropdown: classes.floating },
    },
    Modal: {
      classNames: { content: classes.dialog, header: classes.dialogHeader, title: classes.dialogTitle },
    },
    Pill: { defaultProps: { radius: 'sm' }, classNames: { root: classes.pill } },
    SegmentedControl: {
      defaultProps: { withItemsBorders: false, transitionDuration: 0 },
      classNames: { root: classes.segments, label: classes.segment, indicator: classes.segmentMark },
    },
    Switch: { defaultProps: { withThumbIndicator: false }, classNames: { description: classes.note } },
    Table: { classNames: { table: classes.table } },
    Tooltip: { defaultProps: { ...inPlace, openDelay: 300, fz: 'xs', events: { hover: true, focus: true } } },
  },
});

/** Mantine's colour names, each with the tone that it stands for and a fill that carries white text. */
const TONES = [
  ['teal', 'accent', '#0b7269'],
  ['green', 'good', '#1f7a43'],
  ['blue', 'info', '#1f63c4'],
  ['yellow', 'warn', '#935a00'],
  ['orange', 'warn', '#935a00'],
  ['red', 'bad', '#c02f27'],
  ['violet', 'simulated', '#7047c9'],
] as const;

const variables = {
  '--mantine-color-body': 'var(--surface)',
  '--mantine-color-text': 'var(--ink)',
  '--mantine-color-dimmed': 'var(--ink-soft)',
  '--mantine-color-placeholder': 'var(--ink-soft)',
  '--mantine-color-anchor': 'var(--accent)',
  '--mantine-color-error': 'var(--bad)',
  '--mantine-color-default': 'var(--raised)',
  '--mantine-color-default-hover': 'var(--sunken)',
  '--mantine-color-default-color': 'var(--ink)',
  '--mantine-color-default-border': 'var(--line-strong)',
  '--mantine-color-gray-text': 'var(--ink-soft)',
  '--mantine-color-gray-light': 'var(--sunken)',
  '--mantine-color-gray-light-hover': 'var(--hover)',
  '--mantine-color-gray-light-color': 'var(--ink-soft)',
  ...Object.fromEntries(
    TONES.flatMap(([color, tone, fill]) => [
      [`--mantine-color-${color}-text`, `var(--${tone})`],
      [`--mantine-color-${color}-outline`, `var(--${tone})`],
      [`--mantine-color-${color}-light`, `var(--${tone}-wash)`],
      [`--mantine-color-${color}-light-hover`, `var(--${tone}-wash)`],
      [`--mantine-color-${color}-light-color`, `var(--${tone})`],
      [`--mantine-color-${color}-filled`, fill],
      [`--mantine-color-${color}-filled-hover`, `color-mix(in srgb, ${fill} 85%, black)`],
    ]),
  ),
};

/** Points Mantine at the tokens of global.css, which switch between light and dark by themselves. */
export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: variables,
  dark: variables,
});
