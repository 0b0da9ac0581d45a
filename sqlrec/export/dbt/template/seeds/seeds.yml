version: 2

seeds:
  - name: ease_links
    description: EASE's weights, as sqlrec solved them. They take a matrix inverse, so they stay as fitted.
    config:
      schema: sqlrec
      column_types: {number: integer, item: text, links: text}
    columns:
      - name: number
        description: Stands for the item in other rows' links
        data_tests: [unique]
      - name: item
        description: Its id, in square brackets
      - name: links
        description: The items that it leads to, each as number:weight
