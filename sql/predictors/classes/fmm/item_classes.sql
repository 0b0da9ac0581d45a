-- One row per class of items, from 1.
select numbers_to($item_classes) as item_class
