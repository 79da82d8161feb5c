wrap: loop
