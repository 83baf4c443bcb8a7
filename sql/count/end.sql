-- Free what begin.sql and changed_categories.sql hold.
DROP TABLE work_changes;
DROP TABLE work_changed_categories;
DROP TABLE work_differences;
DROP TABLE work_moving;
DROP TABLE work_old_categories;
DROP TABLE work_old_set_aside;
DROP TABLE work_old_sample;
